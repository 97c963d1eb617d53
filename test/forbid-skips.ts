// With FORBID_SKIPS set, as .ci/run does, a test that could not run fails the run instead of going unseen.
import { EXPECTED_SKIPS } from './expected-skips.ts';

export class ForbidSkips {
  onInit(vitest) {
    this.vitest = vitest;
  }

  onTestRunEnd(modules) {
    const chosen = this.vitest.config.testNamePattern;
    const unexpected = modules
      .flatMap((module) => [...module.children.allTests('skipped')])
      .filter(({ fullName }) => chosen?.test(fullName.replaceAll(' > ', ' ')) ?? true)
      .map(
        (test) => `${test.module.relativeModuleId} > ${test.fullName} (${test.result().note ?? 'no reason'})`,
      )
      .filter((line) => !EXPECTED_SKIPS.some((expected) => expected.test(line)));
    if (unexpected.length === 0) return;
    process.stderr.write(`\nSkipped, and not listed in test/expected-skips.ts:\n${unexpected.join('\n')}\n`);
    process.exitCode = 1;
  }
}
