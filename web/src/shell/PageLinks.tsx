import { problem } from "../bridge/state";
import {
  addressOf,
  goTo,
  INSTRUCTOR_PAGES,
  LEARNER_PAGES,
  type PageName,
  page,
} from "./navigation";

export function PageLinks() {
  return (
    <nav aria-label="Parts of the bench">
      <ul aria-label="Learners">{LEARNER_PAGES.map(item)}</ul>
      <div class="instructors">
        <span id="instructors">Instructors</span>
        <ul aria-labelledby="instructors">{INSTRUCTOR_PAGES.map(item)}</ul>
      </div>
    </nav>
  );
}

function item(name: PageName) {
  const follow = (event: MouseEvent) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return; // a new tab or window
    event.preventDefault();
    problem.value = null; // it was about the page that is being left
    goTo(name);
  };
  return (
    <li key={name}>
      <a
        href={addressOf(name)}
        aria-current={name === page.value ? "page" : undefined}
        onClick={follow}
      >
        {name}
      </a>
    </li>
  );
}
