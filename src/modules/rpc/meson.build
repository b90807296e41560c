modules += {
  'rpc': {
    'sources': files('channel.cpp', 'messages.cpp', 'module.cpp'),
    'libraries': [dependency('grpc++'), dependency('protobuf')],
    # Assertions and sanitizers change Abseil's binary interface, and its library has neither.
    'options': ['b_ndebug=true', 'b_sanitize=none'],
  },
}
