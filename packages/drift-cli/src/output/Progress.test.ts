import { Progress } from './Progress';

function outputOf(isTTY, elapsedMs) {
  jest.useFakeTimers();
  const stderr = { isTTY, write: jest.fn() };
  jest.spyOn(process, 'stderr', 'get').mockReturnValue(stderr);
  jest.replaceProperty(process, 'env', { TERM: 'xterm' });
  const progress = new Progress('Starting');
  progress.update('Reading');
  jest.advanceTimersByTime(elapsedMs);
  progress.stop();
  jest.restoreAllMocks();
  jest.useRealTimers();
  return stderr.write.mock.calls.join('');
}

it('shows a long run on a terminal, and erases the line', () => {
  expect(outputOf(true, 400)).toBe('\r\x1b[KReading\r\x1b[K');
});

it('shows nothing on a pipe or for a quick run', () => {
  expect(outputOf(false, 400)).toBe('');
  expect(outputOf(true, 100)).toBe('');
});
