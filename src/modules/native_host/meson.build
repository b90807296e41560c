# The program in which users' native functions run. It uses nothing of the engine, so that it starts at once.
native_host = files('crash.cpp', 'library.cpp', 'main.cpp', 'message.cpp', 'result.cpp')
