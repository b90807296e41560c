sources += files(
  'engine.cpp',
  'evaluator.cpp',
  'executor.cpp',
  'monitor.cpp',
  'per_key.cpp',
  'progress.cpp',
  'row_tracer.cpp',
  'side_files.cpp',
  'summary.cpp',
  'trial.cpp',
)
