configure_file(input: 'java_answers.tsv', output: 'java_answers.tsv', copy: true)
units = executable(
  'units',
  files(
    'codec_test.cpp',
    'field_decoder_test.cpp',
    'relational_test.cpp',
    'stream_test.cpp',
    'text_test.cpp',
    'wire_test.cpp',
  ),
  dependencies: [engine, dependency('catch2-with-main')],
  override_options: ['optimization=0'],
  build_by_default: false,
)
