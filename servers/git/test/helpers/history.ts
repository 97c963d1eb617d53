import { emptyRepository, numbered } from '../repository.ts';

export const on = (date, more) => ({ GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date, ...more });

export function story() {
  const repo = emptyRepository();
  repo.commit(
    'Start (v1.0)',
    { 'old.txt': numbered(20) },
    on('2024-01-10T00:00:01Z', { GIT_AUTHOR_NAME: 'Émile' }),
  );
  repo.git('mv', 'old.txt', 'new.txt');
  repo.commit('Rename', {}, on('2024-01-15T23:59:00Z'));
  repo.commit(
    'Add a needle\n\nCommit: not one',
    { 'new.txt': `${numbered(20)}Needle\n` },
    on('2024-01-20T12:00:00Z'),
  );
  repo.commit('Other', { 'docs/x.md': 'x\n' }, on('2024-02-01T12:00:00Z'));
  return repo;
}
