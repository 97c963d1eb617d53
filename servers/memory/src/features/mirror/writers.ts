import { lstat, readdir, readlink } from 'node:fs/promises';

const OPEN_FOR_WRITING = 0o200;

/** Whether a process has the file open for writing. Only Linux tells; Windows refuses to replace such a file. */
export async function isOpenForWriting(path: string): Promise<boolean> {
  const list = (folder: string): Promise<string[]> => readdir(folder).catch(() => []);
  const writes = async (link: string): Promise<boolean> =>
    (await readlink(link)) === path && ((await lstat(link)).mode & OPEN_FOR_WRITING) !== 0;
  const processes = (await list('/proc')).filter((name) => /^\d+$/.test(name));
  const found = processes.map(async (id) => {
    const links = await list(`/proc/${id}/fd`);
    return Promise.all(links.map((link) => writes(`/proc/${id}/fd/${link}`).catch(() => false)));
  });
  return (await Promise.all(found)).flat().includes(true);
}
