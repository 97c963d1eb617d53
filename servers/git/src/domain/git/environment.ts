/** Inherited variables that would point git at another repository, or change how it reads and prints. */
const MISLEADING = new RegExp(
  `^GIT_(${[
    'DIR|WORK_TREE|IMPLICIT_WORK_TREE|COMMON_DIR|INDEX_FILE|PREFIX|NAMESPACE|SHALLOW_FILE|GRAFT_FILE',
    'OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|CONFIG|CONFIG_PARAMETERS',
    'DIFF_OPTS|EXTERNAL_DIFF|\\w+_PATHSPECS|TRACE\\w*|CURL_VERBOSE|REDIRECT_\\w+',
  ].join('|')})$`,
  'i',
);

/** For commands that change things. Hooks inherit it, so it stays close to the user's own. */
export function changingEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...Object.fromEntries(Object.entries(inherited).filter(([name]) => !MISLEADING.test(name))),
    LANGUAGE: 'en',
    LC_MESSAGES: 'C',
    // Nobody is there to answer an editor or a prompt.
    GIT_EDITOR: ':',
    GIT_SEQUENCE_EDITOR: ':',
    GIT_TERMINAL_PROMPT: '0',
    GIT_ASKPASS: '',
    SSH_ASKPASS_REQUIRE: 'never',
    GCM_INTERACTIVE: 'never',
  };
}

export function readingEnvironment(inherited: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return {
    ...changingEnvironment(inherited),
    LC_ALL: 'C',
    GIT_OPTIONAL_LOCKS: '0',
    GIT_FLUSH: '0',
    // A partial clone would fetch what it lacks, through whatever program its config names.
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: '(none)',
  };
}

/** Settings for every read: it runs no program, takes no lock, and prints the same for every user. */
export const READING_CONFIG = [
  'core.fsmonitor=',
  'core.hooksPath=/dev/null',
  'gpg.program=',
  'gpg.ssh.program=',
  'gpg.x509.program=',
  'log.showSignature=false',
  'log.diffMerges=separate',
  'log.follow=false',
  'log.showRoot=true',
  'diff.autoRefreshIndex=false',
  'diff.orderFile=/dev/null',
  'diff.suppressBlankEmpty=false',
  'core.quotePath=false',
  'i18n.logOutputEncoding=UTF-8',
];

export const CHANGING_CONFIG = [
  'color.ui=false',
  'core.quotePath=false',
  'advice.detachedHead=false',
  'core.filesRefLockTimeout=5000',
  'core.packedRefsTimeout=5000',
  // Git would overwrite a submodule's edits. changing/submodules.ts updates them safely instead.
  'submodule.recurse=false',
  // Git converts no message that it is given: it only labels ours with this encoding.
  'i18n.commitEncoding=UTF-8',
  'i18n.logOutputEncoding=UTF-8',
];
