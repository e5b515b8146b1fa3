/** From a plan's writes to the edits of one commit. */
import { hash } from 'node:crypto';
import { gitReviewRequestSchema } from '@/lib/api/changes';
import type { GitReview } from '@/lib/api/git';
import { describeFinding } from '@/lib/api/wording';
import { remembered } from '@/lib/base/collections';
import type { ClusterSnapshot } from '@/lib/capi/snapshot';
import { WorkingCopy, type FileEdit } from '@/lib/features/git/documents';
import { diffOf } from '@/lib/features/git/file-diff';
import { FolderEditor } from '@/lib/features/git/folder-editor';
import { GitObstacle, obstacle } from '@/lib/features/git/obstacle';
import { repositoryFor, repositoryKey, type Repository } from '@/lib/features/git/repository';
import { readSharing } from '@/lib/features/git/sharing';
import { keepsTemplate, placedWrites, type PlacedWrite } from '@/lib/features/git/writes';
import { gitOpsOwner } from '@/lib/kube/gitops';
import { refOf } from '@/lib/kube/object';
import { isImperative } from '@/lib/plan/declarative';
import { note, warning, type Finding } from '@/lib/plan/finding';
import { objectSubject } from '@/lib/plan/subject';
import { targetOf, type Write } from '@/lib/plan/write';
import type { PlanContext } from '@/server/changes/planner';
import { planChange } from '@/server/changes/planners';
import type { Session } from '@/server/fleet/session';
import { filesAt, forgeOf, type CommitFiles } from '@/server/readers/git/files';
import { readSource, type FoundSource } from '@/server/readers/git/sources';
import { isAllowed } from '@/server/readers/rights';

export interface GitPlan {
  repository: Repository;
  branch: string;
  head: string;
  files: CommitFiles;
  edits: FileEdit[];
  findings: Finding[];
  /** Those that the commit holds. */
  writes: Write[];
}

type SourcedWrite = PlacedWrite & { source: FoundSource };

async function withSources(
  { session, cluster }: PlanContext,
  writes: PlacedWrite[],
): Promise<SourcedWrite[]> {
  const sourced: SourcedWrite[] = [];
  for (const write of writes) {
    if (!(await isAllowed(session, cluster, write.on, 'propose', refOf(targetOf(write)))))
      throw obstacle('git/no-right', targetOf(write), {});
    sourced.push({ ...write, source: await readSource(session, cluster, write.on, write.anchor) });
  }
  return sourced;
}

async function openBranch(
  { settings }: Session,
  [first, ...others]: SourcedWrite[],
): Promise<Pick<GitPlan, 'repository' | 'branch' | 'head' | 'files'>> {
  if (!first) throw obstacle('git/unchanged', undefined, {});
  const { url, branch: named } = first.source;
  if (
    others.some(({ source }) => repositoryKey(source.url) !== repositoryKey(url) || source.branch !== named)
  )
    throw obstacle('git/several-repositories', undefined, {});
  const repository = repositoryFor(settings.repositories, url);
  if (!repository) throw obstacle('git/no-repository', undefined, { repository: repositoryKey(url) });
  const forge = forgeOf(repository);
  // Asked first, because a repository that the token cannot see would otherwise look like a missing branch.
  const usual = await forge.defaultBranch();
  const branch = named ?? usual;
  const head = branch.includes('..') ? undefined : await forge.headOf(branch);
  if (!head) throw obstacle('git/pinned', first.anchor, { revision: branch });
  return { repository, branch, head, files: await filesAt(repository, head) };
}

/** Throws a `GitObstacle` where the files cannot be edited with certainty. */
export async function planInGit(
  context: PlanContext,
  all: Write[],
  snapshot: ClusterSnapshot | undefined,
): Promise<GitPlan> {
  const { session, cluster } = context;
  if (all.some(isImperative)) throw obstacle('git/imperative', undefined, {});
  const placed = placedWrites(all, snapshot);
  if (placed.length === 0) throw obstacle('git/not-managed', all.map(targetOf)[0], {});
  // A template that no repository holds is not Git's to delete.
  const staying = placed.filter(
    (write) =>
      keepsTemplate(write, all) ||
      (!write.after && write.anchor.kind.endsWith('Template') && !gitOpsOwner(write.anchor)),
  );
  const writes = await withSources(
    context,
    placed.filter((write) => !staying.includes(write)),
  );
  const opened = await openBranch(session, writes);

  const files = new WorkingCopy(opened.files);
  const editors = new Map<string, Promise<FolderEditor>>();
  for (const { source, on, before, after, anchor, isCopy } of writes) {
    const { discovery } = (on === 'management' ? session.fleet.management : session.fleet.workload(cluster))
      .api;
    const editor = await remembered(editors, source.name, async () => {
      const isShared = await readSharing(opened.files, await source.otherFolders());
      // Discovery falls back to the highest version, whose schema says nothing of an older file.
      const schemaOf: typeof discovery.schema = async (kind) =>
        (await discovery.resolve(kind))?.version === kind.version ? discovery.schema(kind) : undefined;
      return new FolderEditor(source, { files, isShared, schemaOf });
    });
    if (before && after) await editor.change(before, after);
    else await (after ? editor.create(after, anchor, isCopy) : editor.remove(anchor));
  }
  if (files.edits.length === 0) throw obstacle('git/unchanged', undefined, {});
  const kept = [...writes.filter(({ isCopy }) => isCopy), ...staying].filter(({ anchor }) =>
    gitOpsOwner(anchor),
  );
  const findings = [
    ...(writes.some(({ source }) => source.isSuspended) ? [warning('git/suspended', [], {})] : []),
    ...(await Promise.all(editors.values())).flatMap((editor) => editor.findings),
    ...kept.map(({ anchor }) => note('git/template-stays', [objectSubject(anchor)], {})),
  ];
  return { ...opened, edits: files.edits, findings, writes };
}

export function describeGitPlan({
  repository,
  branch,
  edits,
  findings,
}: GitPlan): GitReview & { status: 'ready' } {
  const files = edits.map((edit) => ({
    path: edit.path,
    verb:
      edit.before === undefined
        ? ('create' as const)
        : edit.after === undefined
          ? ('delete' as const)
          : ('change' as const),
    diff: diffOf(edit),
  }));
  return {
    status: 'ready',
    repository: repositoryKey(repository.url),
    branch,
    files,
    findings: findings.map((finding) => ({ ...finding, message: describeFinding(finding) })),
    digest: hash('sha256', JSON.stringify([repository.url, branch, files, findings])),
  };
}

/** For `.catch()`. */
export function asImpossible(error: unknown): GitReview & { status: 'impossible' } {
  if (!(error instanceof GitObstacle)) throw error;
  return { status: 'impossible', reason: { ...error.finding, message: describeFinding(error.finding) } };
}

/** What a proposal of the change would commit. It writes nothing. */
export async function reviewInGit(session: Session, input: unknown): Promise<GitReview> {
  const { cluster, change, id } = gitReviewRequestSchema.parse(input);
  const context = { session, cluster, changeId: id };
  const { proposal, snapshot } = await planChange(change, context);
  return planInGit(context, proposal.plan.writes, snapshot).then(describeGitPlan, asImpossible);
}
