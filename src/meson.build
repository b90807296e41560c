# A folder may use only those listed before it. Each adds to `sources` and `libraries`.
sources = []
libraries = [dependency('threads')]
foreach folder : [
  'base',
  'java',
  'places',
  'codec',
  'plan',
  'text',
  'stream',
  'pairs',
  'formats',
  'writes',
  'dfs',
  'resources',
  'script',
  'python',
  'shuffle',
  'functions',
  'hosts',
  'relational',
  'exec',
  'cluster',
  'catalog',
  'hiveql',
  'cli',
]
  subdir(folder)
endforeach

engine = declare_dependency(
  link_whole: static_library('engine', sources, dependencies: libraries, cpp_pch: 'base/pch/standard.hpp'),
  dependencies: libraries,
  include_directories: '.',
)
