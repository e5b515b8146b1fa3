// Every command, flag and variable of a release is still taken. Exit codes are in subcommands.cluster.test.ts.
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { changeSchema } from '@/lib/api/changes';
import packageJson from '@/package.json';
import { createProgram } from '@/server/cli/program';
import { nodedeck } from '@/testing/command-line';
import { releasedSurface, RELEASES } from './releases';

const ROOT = path.resolve(import.meta.dirname, '..');

/** What the console would be started with. */
async function settingsOf(args: string[], env = {}) {
  const serve = vi.fn();
  await createProgram(env, serve).parseAsync(args, { from: 'user' });
  return serve.mock.calls[0][0];
}

/** Commander prints help and the version by itself. */
async function printedBy(args: string[]) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  expect((await nodedeck(args)).code).toBe(0);
  return write.mock.calls.map(([text]) => text).join('');
}

describe.each(RELEASES)('the command line of %s', (release) => {
  const { commands, scenarios, variables, npmScripts, changeTypes } = releasedSurface(
    release,
    'command-line',
  );

  test.each(Object.keys(commands))('nodedeck %s --help has every flag', async (command) => {
    const help = await printedBy([...command.split(' ').filter(Boolean), '--help']);
    const withoutValueName = (usage: string) => usage.replace(/<.*>/, '<>');
    const usages = help.match(/(?<=^ {2})-.*?(?= {2})/gm)?.map(withoutValueName);
    expect(usages).toEqual(
      expect.arrayContaining(commands[command].map(({ usage }) => withoutValueName(usage))),
    );
  });

  test.each(commands[''])('$usage and $variable make the same setting', async (flag) => {
    const { usage, variable, example } = flag;
    const [unset, fromVariable] = [
      await settingsOf([]),
      await settingsOf([], { [variable]: example ?? 'true' }),
    ];
    expect(fromVariable).not.toEqual(unset);
    for (const name of usage.match(/(?<=^| )-[\w-]+/g) ?? [])
      expect(await settingsOf(example ? [name, example] : [name])).toEqual(fromVariable);
    expect(await settingsOf([], { [variable]: flag.default ?? '' })).toEqual(unset);
  });

  test.each(['-v', '--version'])('%s prints the version', async (flag) => {
    expect(await printedBy([flag])).toBe(`${packageJson.version}\n`);
  });

  test.each(scenarios)('there is a scenario %s', async (scenario) => {
    expect(await settingsOf(['--scenario', scenario])).toMatchObject({ scenario });
  });

  test('the variables that no flag stands for are still read', () => {
    const source = ['lib', 'server', 'sandbox', 'scripts']
      .flatMap((folder) =>
        readdirSync(path.join(ROOT, folder), { recursive: true, encoding: 'utf8' }).map((file) =>
          path.join(ROOT, folder, file),
        ),
      )
      .filter((file) => /(?<!\.test)\.[jt]s$/.test(file))
      .map((file) => readFileSync(file, 'utf8'))
      .join('\n');
    expect(variables.filter((name) => !new RegExp(`env\\.${name}\\b|'${name}'`).test(source))).toEqual([]);
  });

  test('npm has every script', () => {
    expect(Object.keys(packageJson.scripts)).toEqual(expect.arrayContaining(npmScripts));
  });

  test('every type of change in the audit log keeps its name', () => {
    expect(changeSchema.options.map(({ shape }) => shape.type.value)).toEqual(
      expect.arrayContaining(changeTypes),
    );
  });
});
