sources += files(
  'inspection.cpp',
  'java_command.cpp',
  'native_command.cpp',
  'python_command.cpp',
  'remote.cpp',
  'table_function.cpp',
)
