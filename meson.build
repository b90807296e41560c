project(
  'rowpipe',
  'cpp',
  version: '0.1.0',
  license: 'Apache-2.0',
  meson_version: '>=1.12',
  default_options: ['cpp_std=gnu++23', 'buildtype=release', 'optimization=2', 'warning_level=2', 'b_staticpic=false', 'b_ndebug=if-release'],
)

cpp = meson.get_compiler('cpp')
deps = get_option('deps')
deps_lib = deps / 'lib'
add_project_arguments(
  '-isystem' + deps / 'include',
  '-Wno-missing-field-initializers',
  '-DROWPIPE_VERSION="@0@"'.format(meson.project_version()),
  language: 'cpp',
)
# An installed program has its libraries in lib/ beside it. Unlike a RUNPATH, an RPATH also serves the modules that it
# loads, and comes before the user's LD_LIBRARY_PATH.
add_project_link_arguments('-L' + deps_lib, '-Wl,--disable-new-dtags,-rpath,$ORIGIN/lib:' + deps_lib, language: 'cpp')
python = deps / 'bin/python'

subdir('src')
# Relocating the sanitizers' tables would take half a second at each start.
placing = get_option('b_sanitize') == 'none' ? [] : ['-no-pie']
rowpipe = executable('rowpipe', 'src/cli/main.cpp', dependencies: engine, export_dynamic: true, link_args: placing)
subdir('src/modules')
subdir('runtime')
subdir('tests/unit')
alias_target('units', units)
meson.add_install_script(python, files('scripts/installer/install.py'), meson.project_build_root())
