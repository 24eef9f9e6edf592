// Each new lock entry is announced on standard error. Tests make thousands, so the lines are kept here instead.

export const announcements: string[] = [];
const { write } = process.stderr;

beforeAll(() => {
  process.stderr.write = (text, ...rest) =>
    String(text).startsWith('cdk-cluster-network: ')
      ? announcements.push(String(text)) > 0
      : write.call(process.stderr, text, ...rest);
});
afterAll(() => {
  process.stderr.write = write;
});
afterEach(() => {
  announcements.length = 0;
});
