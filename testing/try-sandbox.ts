// Starts a sandbox and stops it, or says in one line why it does not start.
import { messageOf } from '@/sandbox/log';
import { startTestSandbox } from '@/testing/sandbox';

try {
  await (await startTestSandbox({ clusters: 'management' })).stop();
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
