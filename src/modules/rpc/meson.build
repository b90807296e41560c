modules += {
  'rpc': {
    'sources': files('channel.cpp', 'messages.cpp', 'module.cpp'),
    'libraries': [dependency('grpc++'), dependency('protobuf')],
  },
}
