# Code on heavy C++ libraries. Each becomes NAME.so here, which base/module.hpp loads on first need.
# A module calls the program's own functions, which it exports, and links none of them again.
modules = {}
subdir('orc')
subdir('parquet')
subdir('rpc')
subdir('s3')

# The installer of Python environments is kept beside them.
built = [rowpipe, import('fs').copyfile(deps / 'bin/micromamba')]
subdir('native_host')
built += executable(
  'native-host',
  native_host,
  include_directories: '../../runtime/include',
  dependencies: [dependency('dl'), cpp.find_library('stdc++exp')],
  # As a RUNPATH, the way to our libraries is not followed for those that a user's library needs.
  link_args: '-Wl,--enable-new-dtags,-rpath,$ORIGIN/../../lib',
)
foreach name, parts : modules
  built += shared_module(
    name,
    parts['sources'],
    name_prefix: '',
    dependencies: parts['libraries'],
    override_options: parts.get('options', []),
    include_directories: '..',
    cpp_pch: '../base/pch/standard.hpp',
  )
endforeach

# All that is in `built` gets installed, with the libraries that it names.
contents = custom_target(
  input: built,
  output: 'contents.txt',
  command: [python, files('../../scripts/installer/contents.py'), deps, '@OUTPUT@', '@INPUT@'],
  depend_files: '../../scripts/deps.lock',
  build_by_default: true,
)
alias_target('program', contents)
