sources += files(
  'catalog.cpp',
  'file_formats.cpp',
  'journal.cpp',
  'partitions.cpp',
  'path_table.cpp',
  'serde.cpp',
  'sqlite.cpp',
  'stored_format.cpp',
  'stored_functions.cpp',
  'stored_parts.cpp',
  'table_transaction.cpp',
  'warehouse_lock.cpp',
)
