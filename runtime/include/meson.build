configure_file(input: 'rowpipe_function.h', output: 'rowpipe_function.h', copy: true)
