foreach name : ['Driver.java', 'Installation.java', 'NativeTask.java']
  configure_file(input: name, output: name, copy: true)
endforeach
