sources += files(
  'function_runtime.cpp',
  'hive_version.cpp',
  'jar_survey.cpp',
  'toolchain.cpp',
)
