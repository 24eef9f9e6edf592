// cdktf takes a stack trace for each token. Jest would map each one to its source, which is half of a synth's time.
jest.mock('cdktf/lib/tokens/private/stack-trace', () => ({ captureStackTrace: () => [] }));
