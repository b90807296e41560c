# A project of its own, since libFuzzer needs clang and the targets need few of the sources.
project('fuzz', 'cpp', default_options: ['cpp_std=gnu++23', 'buildtype=plain', 'warning_level=0', 'b_staticpic=false'])

checks = ['-fsanitize=fuzzer,address,undefined', '-fno-sanitize-recover=all']
add_project_arguments(checks, '-O1', '-gline-tables-only', '-D_GLIBCXX_ASSERTIONS', '-ffunction-sections', language: 'cpp')
# A function that no target calls is dropped, so the sources that only it needs can be left out.
add_project_link_arguments(checks, '-Wl,--gc-sections,-z,start-stop-gc', language: 'cpp')

src = '../../src'
sources = []
foreach folder, names : {
  'base': 'buffer error machine secrets',
  'codec': 'base64 canonical field_reader field_writer json_reader json_writer nesting number_text text_format time_text type utf8',
  'text': 'bytes',
  'pairs': 'pair_index typed_bytes typed_rows',
  'functions': 'column',
  'hosts': 'wire',
  'hiveql/syntax': '''alterations calls cursor definitions doris_tables expressions function_statements lexer literals
                      parser position queries sources splitter types''',
}
  foreach name : names.split()
    sources += src / folder / name + '.cpp'
  endforeach
endforeach

simdjson = dependency('simdjson', include_type: 'system')
# After a precompiled header, clang 22 leaves out virtual functions that std::vformat needs.
strings = static_library('strings', src / 'base/strings.cpp', include_directories: src)
parsers = static_library(
  'parsers',
  sources,
  include_directories: src,
  dependencies: simdjson,
  cpp_pch: src / 'base/pch/standard.hpp',
)
foreach target : ['hiveql', 'text', 'typed_bytes', 'wire']
  executable(target, target + '.cpp', include_directories: src, link_with: [parsers, strings], dependencies: simdjson)
endforeach
