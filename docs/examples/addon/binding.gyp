{
  'variables': {
    'halprof_include': '<!(node -p "require(\'halprof/paths\').includeDir")',
    'halprof_lib': '<!(node -p "require(\'halprof/paths\').libraryDir")',
  },
  'targets': [
    {
      'target_name': 'primes',
      'sources': ['primes.cc'],
      'include_dirs': ['<(halprof_include)'],
      'libraries': ['-L<(halprof_lib)', '-Wl,-rpath,<(halprof_lib)', '-lhalprof'],
    },
  ],
}
