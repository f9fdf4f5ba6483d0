/** The lesson's data, and the learner's place in it. */

import { computed } from "@preact/signals";
import CHAPTER_DATA from "../../../static/lesson/chapters.json";
import STORY_DATA from "../../../static/lesson/guide.json";
import { attempt } from "../bridge/requests";
import type { Goal, ObserveDigits, Subject } from "../protocol";
import type { Topic } from "../reference/Reference";
import { profile, remember } from "../storage/autosave";
import { parametersOf } from "./samples";

/** What a step can show beside the main picture, or draw on it. */
export type Part =
  | "arithmetic"
  | "change"
  | "claims"
  | "contract"
  | "decisions"
  | "drift"
  | "gate"
  | "keep"
  | "monitoring"
  | "network"
  | "recap"
  | "regions"
  | "scrubber"
  | "spike"
  | "test-sets"
  | "users";

export interface Question {
  ask: string;
  options: [outcome: string, text: string][];
  task: string;
  /** The outcome that `lesson` explains. Another seed or other settings can give another. */
  usual: string;
  hint: string;
  lesson: string;
  /** About the picture, so it is said only while the picture shows that run. */
  look?: string;
  /** Offers to light the unit that moved most on the old inputs, with these words. */
  unit?: string;
  /** Asks for a freeze of the run once it is explained: the words before, and those after. */
  freeze?: [task: string, lesson: string];
  /** Parts that would give the answer away. */
  reveals?: Part[];
}

export interface Step {
  /** Answers are stored under it, so it stays with its question. */
  id: string;
  /** In the story, the number that a learner's place is stored as. It never changes. */
  bookmark?: number;
  title: string;
  /** The part of the Reference that the step uses. */
  reference: Topic;
  text: string[];
  show: Part[];
  scenario?: string;
  rule?: string;
  sample?: string;
  /** The strategies on offer. With none, the step has no Adapt. */
  strategies?: string[];
  goal?: Goal;
  /** For a step on saved models: a file of static/samples/digits, and what is asked about it. */
  digits?: { candidate: string; topic: ObserveDigits["topic"] };
  /** Shown in place of the bench, as the way to gate one's own model. */
  commands?: string[];
  question?: Question;
}

export interface Chapter {
  id: string;
  title: string;
  steps: Step[];
}

export const STORY = STORY_DATA as Step[];
export const CHAPTERS = CHAPTER_DATA as Chapter[];
export const RECAP = STORY[STORY.length - 1];
const STEPS = [...STORY, ...CHAPTERS.flatMap(({ steps }) => steps)];

export const place = computed(() => {
  const { guideStep, chapterStep } = profile.value;
  const chapter = CHAPTERS.find(({ steps }) => steps.some(({ id }) => id === chapterStep));
  const steps = chapter?.steps ?? STORY;
  const left = STORY.find(({ bookmark }) => bookmark === guideStep) ?? STORY[0];
  const step = chapter?.steps.find(({ id }) => id === chapterStep) ?? left;
  return { chapter, steps, step, left, at: steps.indexOf(step) };
});

export const stepNamed = (id: unknown) => STEPS.find((step) => step.id === id);

export const isAboutBaseline = ({ goal }: Step) => (goal?.topic ?? "baseline") === "baseline";

/** Python has a default for what a step leaves out. */
export function subjectOf({ goal, scenario, rule, sample }: Step): Subject {
  return {
    goal: goal ?? { topic: "baseline" },
    scenario,
    rule,
    sample: sample ? parametersOf(sample) : null,
  } as Subject;
}

export const enter = (step: Step) => attempt("EnterStep", { subject: subjectOf(step) });

/** Shows a step with its experiment. The story keeps its place while a chapter is open. */
export function showStep(step: Step): Promise<unknown> {
  const { id, bookmark } = step;
  const entered = enter(step); // first, so that the new step's questions to Python follow it
  remember(bookmark === undefined ? { chapterStep: id } : { guideStep: bookmark, chapterStep: "" });
  return entered;
}

/** The browser's Back and Forward follow the steps. A bookmark does not: it opens the last one. */
export function goToStep(step: Step): void {
  history.replaceState({ step: place.value.step.id }, "");
  history.pushState({ step: step.id }, "");
  showStep(step);
  scrollTo(0, 0);
}
