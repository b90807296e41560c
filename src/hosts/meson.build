sources += files(
  'connection.cpp',
  'host_process.cpp',
  'inspection.cpp',
  'instance.cpp',
  'kernels.cpp',
  'pool.cpp',
  'wire.cpp',
  'java_command.cpp',
  'native_command.cpp',
  'python_command.cpp',
  'remote.cpp',
  'table_function.cpp',
)
