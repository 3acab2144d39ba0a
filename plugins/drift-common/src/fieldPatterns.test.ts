import { isPathPattern } from './fieldPatterns';

it.each(['spec.*', 'spec..x', 'spec[', 'a b', 'x[name=*]', '/spec/replicas'])(
  'refuses the path %s',
  path => expect(isPathPattern(path)).toBe(false),
);
