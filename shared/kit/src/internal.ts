// For the plumbline-mcp command, which is built from this source. The published kit does not export these.
export {
  formatOptions,
  formatRows,
  type Option,
  type OptionValues,
  parseOptions,
  refuseSwallowedFlags,
} from './common/options.ts';
export { localToken } from './http/auth/local-token.ts';
export { isLoopback } from './http/settings.ts';
export { userDirectory } from './paths/user-directory.ts';
export { HOSTS } from './results/hosts.ts';
