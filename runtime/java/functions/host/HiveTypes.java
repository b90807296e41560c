package rowpipe.functions;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.apache.hadoop.hive.serde2.objectinspector.ObjectInspector;
import org.apache.hadoop.hive.serde2.typeinfo.BaseCharTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.DecimalTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.ListTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.MapTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.StructTypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoFactory;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfoUtils;
import org.apache.hadoop.hive.serde2.typeinfo.UnionTypeInfo;
import rowpipe.functions.Type.Kind;

/** Our types as Hive's, and back. */
final class HiveTypes {
  private HiveTypes() {}

  static TypeInfo info(Type type) {
    List<String> names = new ArrayList<>();
    List<TypeInfo> members = new ArrayList<>();
    for (Type member : type.members()) {
      names.add(member.name());
      members.add(info(member));
    }
    return switch (type.kind()) {
      case ARRAY -> TypeInfoFactory.getListTypeInfo(members.get(0));
      case MAP -> TypeInfoFactory.getMapTypeInfo(members.get(0), members.get(1));
      case STRUCT -> TypeInfoFactory.getStructTypeInfo(names, members);
      case UNIONTYPE -> TypeInfoFactory.getUnionTypeInfo(members.subList(1, members.size()));
      default -> TypeInfoFactory.getPrimitiveTypeInfo(type.toString());
    };
  }

  static ObjectInspector writableInspector(Type type) {
    return TypeInfoUtils.getStandardWritableObjectInspectorFromTypeInfo(info(type));
  }

  static Type of(ObjectInspector inspector) {
    if (inspector == null) {
      throw new Refusal("it gave null in place of its result's ObjectInspector");
    }
    return of(TypeInfoUtils.getTypeInfoFromObjectInspector(inspector));
  }

  private static Type of(TypeInfo info) {
    List<Type> members = new ArrayList<>();
    if (info instanceof ListTypeInfo list) {
      return Type.of(Kind.ARRAY, of(list.getListElementTypeInfo()));
    } else if (info instanceof MapTypeInfo map) {
      return Type.of(Kind.MAP, of(map.getMapKeyTypeInfo()), of(map.getMapValueTypeInfo()));
    } else if (info instanceof StructTypeInfo struct) {
      for (TypeInfo field : struct.getAllStructFieldTypeInfos()) {
        members.add(of(field).named(struct.getAllStructFieldNames().get(members.size())));
      }
      return new Type(Kind.STRUCT, 0, 0, "", members);
    } else if (info instanceof UnionTypeInfo union) {
      members.add(Type.of(Kind.TINYINT));
      union.getAllUnionObjectTypeInfos().forEach(choice -> members.add(of(choice)));
      return new Type(Kind.UNIONTYPE, 0, 0, "", members);
    } else if (info instanceof DecimalTypeInfo decimal) {
      return new Type(Kind.DECIMAL, decimal.precision(), decimal.scale(), "", members);
    }
    String name = TypeInfoUtils.getBaseName(info.getTypeName()).toUpperCase(Locale.ROOT);
    for (Kind kind : Kind.values()) {
      if (kind.name().equals(name)) {
        return new Type(kind, info instanceof BaseCharTypeInfo text ? text.getLength() : 0, 0, "", members);
      }
    }
    throw new Refusal("its result has the type " + info + ", which rowpipe lacks");
  }
}
