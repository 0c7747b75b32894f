import { ToolUnavailable } from '../../scripts/tools.js';

/**
 * Gets a tool for a suite: `const { value, skip } = requirement(...)`, then `test(name, { skip })`.
 * One that cannot be had is a loud skip, or a failure under `CI=true`.
 */
export function requirement(get) {
  try {
    return { value: get(), skip: false };
  } catch (error) {
    if (!(error instanceof ToolUnavailable) || process.env.CI === 'true') throw error;
    console.error(`\n*** SKIPPING TESTS: ${error.message} ***\n`);
    return { value: undefined, skip: error.message };
  }
}
