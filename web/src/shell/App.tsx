import type { ComponentType } from "preact";
import { BenchPage } from "../bench/BenchPage";
import { Models } from "../bench/Models";
import { ReceiptDialog } from "../bench/ReceiptDialog";
import { ComparePage } from "../compare/ComparePage";
import { ImportDialog } from "../data/ImportDialog";
import { EvidencePage } from "../evidence/EvidencePage";
import { MarkingPanel } from "../marking/MarkingPanel";
import { ProjectPanel } from "../project/ProjectPanel";
import { ReferencePage } from "../reference/Reference";
import { remember } from "../storage/autosave";
import { StudioPanel } from "../studio/StudioPanel";
import { Choice } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { Banners } from "../workspace/Banners";
import { WorkspaceMenu } from "../workspace/WorkspaceMenu";
import { Announcer } from "./Announcer";
import { Footer } from "./Footer";
import { goTo, type PageName, page, technical } from "./navigation";

const PAGES: [PageName, ComponentType][] = [
  ["Bench", BenchPage],
  ["Compare", ComparePage],
  ["Evidence", EvidencePage],
  ["Project", ProjectPanel],
  ["Studio", StudioPanel],
  ["Marking", MarkingPanel],
  ["Reference", ReferencePage],
];

export function App() {
  const [, Page] = PAGES.find(([name]) => name === page.value) ?? PAGES[0];
  return (
    <>
      <header class="masthead">
        <h1>Adaptation release bench</h1>
        <nav aria-label="Parts of the bench">
          {PAGES.map(([name]) => (
            <button
              key={name}
              type="button"
              aria-current={name === page.value ? "page" : undefined}
              onClick={() => goTo(name)}
            >
              {name}
            </button>
          ))}
        </nav>
        <Choice
          label="Mode"
          hideLabel
          value={technical.value ? "technical" : "guided"}
          options={[
            ["guided", "Guided"],
            ["technical", "Technical"],
          ]}
          onChange={(mode) => remember({ mode })}
        />
        <WorkspaceMenu />
      </header>
      <main>
        <Banners />
        {page.value !== "Marking" && <Models />}
        <Page />
        <ReceiptDialog />
        <ImportDialog />
        <Problem />
        <Announcer />
      </main>
      <Footer />
    </>
  );
}
