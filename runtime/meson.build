# What runs inside children is read from runtime/ beside the program.
subdir('include')
subdir('java/hadoop')
run_command('ln', '-sfn', meson.current_source_dir() / 'java/functions', meson.current_build_dir() / 'java/functions', check: true)
subdir('java/spark')
subdir('python')
