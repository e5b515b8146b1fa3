import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Workspace } from './workspace';

test('it is destroyed even when its janitor has died first', async () => {
  const workspace = new Workspace(expect.unreachable);
  workspace.daemon('sleep', ['60'], join(workspace.folder, 'sleep.log'));
  workspace.janitor.kill('SIGKILL');
  await once(workspace.janitor, 'exit');
  await workspace.destroy();
  expect(existsSync(workspace.folder)).toBe(false);
});
