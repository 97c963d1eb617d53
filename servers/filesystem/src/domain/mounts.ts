import { readFileSync } from 'node:fs';

const LOCAL_TYPE =
  /^(ext[234]|xfs|btrfs|f2fs|zfs|bcachefs|overlay|squashfs|rootfs|(dev)?tmpfs|ramfs|proc|devpts|mqueue|cgroup2?|bpf|pstore|fusectl|binfmt_misc|(sys|ns|debug|trace|config|security|selinux|efivar|hugetlb)fs)$/;

/** Where a volume that may stall is mounted: any that is not of a known local type. Only Linux tells this cheaply. */
export function remoteMounts(): string[] | undefined {
  if (process.platform !== 'linux') return undefined;
  try {
    return readFileSync('/proc/self/mounts', 'utf8')
      .split('\n')
      .map((line) => line.split(' '))
      .filter(([, , type]) => type !== undefined && !LOCAL_TYPE.test(type))
      .map(([, path = '']) =>
        path.replaceAll(/\\(\d{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
      );
  } catch {
    return undefined;
  }
}
