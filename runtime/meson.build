# What runs inside children is read from runtime/ beside the program.
subdir('include')
subdir('java/hadoop')
subdir('python')
