import type { ComponentType } from "preact";
import { useEffect } from "preact/hooks";
import { BenchPage } from "../bench/BenchPage";
import { Models } from "../bench/Models";
import { ReceiptDialog } from "../bench/ReceiptDialog";
import { openSections } from "../bench/Section";
import { ComparePage } from "../compare/ComparePage";
import { ImportDialog } from "../data/ImportDialog";
import { OrderDialog } from "../data/OrderDialog";
import { EvidencePage } from "../evidence/EvidencePage";
import { GuidePage } from "../guide/GuidePage";
import { MarkingPanel } from "../marking/MarkingPanel";
import { ModelsPage } from "../models/ModelsPage";
import { ProjectPanel } from "../project/ProjectPanel";
import { ProjectorPage } from "../projector/ProjectorPage";
import { ReferencePage } from "../reference/Reference";
import { remember } from "../storage/autosave";
import { StudioPanel } from "../studio/StudioPanel";
import { Choice } from "../ui/Field";
import { Problem } from "../ui/Notice";
import { Banners } from "../workspace/Banners";
import { WorkspaceMenu } from "../workspace/WorkspaceMenu";
import { Announcer } from "./Announcer";
import { Footer } from "./Footer";
import { type PageName, page, technical } from "./navigation";
import { PageLinks } from "./PageLinks";

const PAGES: Record<PageName, ComponentType> = {
  Bench: BenchPage,
  Compare: ComparePage,
  Evidence: EvidencePage,
  Models: ModelsPage,
  Project: ProjectPanel,
  Studio: StudioPanel,
  Projector: ProjectorPage,
  Marking: MarkingPanel,
  Reference: ReferencePage,
};

/** These are not about the lesson's experiment, so they do not show its two models. */
const WITHOUT_BENCH: PageName[] = ["Models", "Marking"];

export function App() {
  const guided = page.value === "Bench" && !technical.value;
  const projecting = page.value === "Projector";
  const oneScreen = page.value === "Bench" && !guided && !openSections.value.length;
  const Page = guided ? GuidePage : PAGES[page.value];
  useEffect(() => {
    document.title = `${page.value} · Adaptation release bench`;
  }, [page.value]);
  return (
    <>
      {!projecting && <Header />}
      <main>
        <Banners />
        {!guided && !projecting && !WITHOUT_BENCH.includes(page.value) && <Models />}
        <Page />
        <ReceiptDialog />
        <ImportDialog />
        <OrderDialog />
        <Problem />
        <Announcer />
      </main>
      {!projecting && !oneScreen && <Footer />}
    </>
  );
}

function Header() {
  return (
    <header class="masthead">
      <h1>Adaptation release bench</h1>
      <PageLinks />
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
  );
}
