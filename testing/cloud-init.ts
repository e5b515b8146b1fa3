// cloud-init as a library: it reads user data as a machine would, and runs none of it.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { checkFolder, FOLDER_VARIABLE } from '@/sandbox/real/folder';

const READER = `
import json, sys, types
from cloudinit import util
from cloudinit.config import cc_write_files as files, schema
from cloudinit.distros import ug_util
from cloudinit.handlers.jinja_template import render_jinja_payload

def read(text):
    config = util.load_yaml(render_jinja_payload(text, 'user-data', {'v1': {'local_hostname': 'node'}}))
    schema.validate_cloudconfig_schema(config, strict=True)
    image = types.SimpleNamespace(get_default_user=lambda: {'name': 'ubuntu'})
    users, _ = ug_util.normalize_users_groups({'users': ['default'], **config}, image)
    content = lambda each: files.extract_contents(each['content'], files.canonicalize_extraction(each.get('encoding')))
    return {
        'files': {each['path']: util.decode_binary(content(each)) for each in config['write_files']},
        'owners': {each['path']: each.get('owner') for each in config['write_files']},
        'keys': {name: user.get('ssh_authorized_keys', []) for name, user in users.items()},
        'ntp': config.get('ntp'),
        'commands': config['runcmd'],
    }

try:
    print(json.dumps(read(sys.stdin.buffer.read().decode())))
except Exception as error:
    print(json.dumps({'refusal': repr(error)}))
`;

/** What a machine would get from the user data, or else `refusal`. */
export function readWithCloudInit(userData: string) {
  const folder = checkFolder(process.env[FOLDER_VARIABLE] ?? '', [], ['cloud-init']);
  const env = { PYTHONPATH: join(folder, 'cloud-init/usr/lib/python3/dist-packages') } as NodeJS.ProcessEnv;
  return JSON.parse(
    execFileSync('/usr/bin/python3', ['-B', '-c', READER], {
      env,
      input: userData,
      encoding: 'utf8',
      stdio: 'pipe',
    }),
  );
}
