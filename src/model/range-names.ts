import { RANGE_ROLE } from '../format/generated/layouts.js';

/** Gives `request 17` and `request 18` one name, `request N`. A name such as `fc1` stays. */
export const unnumbered = (name: string): string => name.replace(/(?<![A-Za-z\d])\d+/g, 'N');

/** Says whether a range is a step, from its name and its `RangeRole`. */
export type StepTest = (name: string, role: number) => boolean;

export const isProfilerStep = (name: string): boolean => /^ProfilerStep#\d+$/.test(name);

/** The program itself calls this range a step, as halprof's API or PyTorch's profiler does. */
export const isMarkedStep: StepTest = (name, role) =>
  role === RANGE_ROLE.step || isProfilerStep(name);
