// GitHub and GitLab on loopback, as far as Nodedeck uses them. They are written from the API references, and are no referees.
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Hono } from 'hono';
import { onTestFinished } from 'vitest';

export const TOKEN = 'the-secret-token';

export async function startForge(forge: 'github' | 'gitlab', files: Record<string, string>) {
  const [blobs, trees, branches, requests, faults] = [new Map(), new Map(), new Map(), [], []];
  const put = (map, value) => {
    const id = hash('sha1', JSON.stringify(value));
    map.set(id, value);
    return id;
  };
  const edited = (parent, changes) =>
    put(
      trees,
      Object.fromEntries(
        Object.entries({ ...trees.get(parent), ...Object.fromEntries(changes) }).filter(
          ([, text]) => text !== null,
        ),
      ),
    );
  const entries = (commit) =>
    Object.entries(trees.get(commit)).map(([path, text]) => ({
      path,
      type: 'blob',
      mode: '100644',
      sha: put(blobs, text),
    }));
  const blob = (c) =>
    c.json({
      encoding: 'base64',
      content: Buffer.from(blobs.get(c.req.param('sha')))
        .toString('base64')
        .replace(/.{60}/g, '$&\n'),
    });
  const open = (branch, body) =>
    requests.some((each) => each.branch === branch && each.state === 'open')
      ? undefined
      : requests[requests.push({ number: requests.length + 1, state: 'open', branch, body }) - 1];
  branches.set('main', put(trees, files));

  const app = new Hono().use(async (c, next) => {
    if (!c.req.header('authorization')?.endsWith(` ${TOKEN}`))
      return c.json({ message: 'Bad credentials' }, 401);
    const fault = faults.find(({ on, times }) => times > 0 && on.test(`${c.req.method} ${c.req.path}`));
    if (fault) fault.times--;
    if (fault?.status) return c.json({ message: 'No' }, fault.status, fault.headers);
    await next();
    if (fault) c.env.incoming.socket.destroy();
  });
  const pull = ({ number, state }) => ({
    number,
    state: state === 'open' ? state : 'closed',
    merged_at: state === 'merged' ? '2026-01-01T00:00:00Z' : null,
  });
  app
    .basePath('/api/v3/repos/team/clusters')
    .get('/', (c) => c.json({ default_branch: 'main' }))
    .get('/git/ref/:ref{.+}', (c) => {
      const sha = branches.get(c.req.param('ref').replace('heads/', ''));
      return sha ? c.json({ object: { sha } }) : c.json({ message: 'Not Found' }, 404);
    })
    .get('/git/trees/:sha', (c) => c.json({ truncated: false, tree: entries(c.req.param('sha')) }))
    .get('/git/blobs/:sha', blob)
    .get('/git/commits/:sha', (c) => c.json({ tree: { sha: c.req.param('sha') } }))
    .post('/git/trees', async (c) => {
      const { base_tree, tree } = await c.req.json();
      return c.json(
        {
          sha: edited(
            base_tree,
            tree.map(({ path, content, sha }) => [path, content ?? sha]),
          ),
        },
        201,
      );
    })
    .post('/git/commits', async (c) => c.json({ sha: (await c.req.json()).tree }, 201))
    .post('/git/refs', async (c) => {
      const { ref, sha } = await c.req.json();
      const branch = ref.replace('refs/heads/', '');
      return branches.has(branch)
        ? c.json({ message: 'Reference already exists' }, 422)
        : (branches.set(branch, sha), c.json({ ref }, 201));
    })
    .get('/pulls', (c) =>
      c.json(requests.filter(({ branch }) => `team:${branch}` === c.req.query('head')).map(pull)),
    )
    .get('/pulls/:number', (c) => c.json(pull(requests[c.req.param('number') - 1])))
    .post('/pulls', async (c) => {
      const { head, body } = await c.req.json();
      const made = open(head, body);
      return made ? c.json(pull(made), 201) : c.json({ message: 'Validation Failed' }, 422);
    });
  const merge = ({ number, state }) => ({
    id: 1000 + number,
    iid: number,
    state: state === 'open' ? 'opened' : state,
  });
  app
    .basePath('/api/v4/projects/:project')
    .get('/', (c) =>
      c.req.param('project') === 'team/clusters' ? c.json({ default_branch: 'main' }) : c.notFound(),
    )
    .get('/repository/branches/:branch', (c) =>
      branches.has(c.req.param('branch'))
        ? c.json({ commit: { id: branches.get(c.req.param('branch')) } })
        : c.json({ message: '404 Branch Not Found' }, 404),
    )
    .get('/repository/tree', (c) => {
      // One entry a page, so that the client has to follow the links.
      const [all, page, next] = [
        entries(c.req.query('ref')),
        Number(c.req.query('page') ?? 1),
        new URL(c.req.url),
      ];
      next.searchParams.set('page', page + 1);
      return c.json(
        all.slice(page - 1, page).map(({ sha, ...rest }) => ({ ...rest, id: sha })),
        200,
        page < all.length ? { link: `<${next}>; rel="next"` } : {},
      );
    })
    .get('/repository/blobs/:sha', blob)
    .post('/repository/commits', async (c) => {
      const { branch, start_sha, actions } = await c.req.json();
      if (branches.has(branch)) return c.json({ message: 'A branch with this name already exists' }, 400);
      branches.set(
        branch,
        edited(
          start_sha,
          actions.map(({ action, file_path, content }) => [
            file_path,
            action === 'delete' ? null : Buffer.from(content, 'base64').toString(),
          ]),
        ),
      );
      return c.json({ id: branches.get(branch) }, 201);
    })
    .get('/merge_requests', (c) =>
      c.json(requests.filter(({ branch }) => branch === c.req.query('source_branch')).map(merge)),
    )
    .get('/merge_requests/:iid', (c) => c.json(merge(requests[c.req.param('iid') - 1])))
    .post('/merge_requests', async (c) => {
      const { source_branch, description } = await c.req.json();
      const made = open(source_branch, description);
      return made
        ? c.json(merge(made), 201)
        : c.json({ message: ['Another open merge request already exists'] }, 409);
    });

  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const repository = { forge, url: `http://127.0.0.1:${server.address().port}/team/clusters`, token: TOKEN };
  return {
    repository,
    requests,
    branches,
    faults,
    filesOf: (branch: string) => trees.get(branches.get(branch)),
  };
}
