// A test that forgets `lockFile` would write the default lock into the project, and share it with every other test.
import { existsSync } from 'node:fs';
import { join } from 'node:path';

afterAll(() => {
  if (existsSync(join(__dirname, '../../network.lock.json')))
    throw new Error('a test has written network.lock.json in the project; delete it, and give that test a lockFile');
});
