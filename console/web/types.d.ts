// The parts of the API's JSON that the page uses. ../openapi.json describes them.

interface Backbone {
  digest: string;
  title: string;
  sizeBytes: string;
}

interface Collection {
  name: string;
  imageCount: number;
  backgroundCount: number;
  modelCount: number;
  activeModel: string;
  backbone?: Backbone;
  labels: { label: string; imageCount: number }[];
}

interface StoredImage {
  id: string;
  label: string;
  metadata: Record<string, string>;
  fileSha256: string;
  width: number;
  height: number;
  fileSize: string;
  format: string;
  jpegQuality: number;
  colour: boolean;
  annotation?: Annotation;
}

interface LabelledBox extends Region {
  label: string;
}

interface Annotation {
  boxes: LabelledBox[];
  crowds: LabelledBox[];
}

interface Point {
  x: number;
  y: number;
}

interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Match {
  image: StoredImage;
  score: number;
  kinship: string;
  transform?: { mirrored: boolean; rotation: number; stretch: number };
  region?: Region;
  outline: Point[];
  queryOutline: Point[];
  points: { stored: Point; query: Point }[];
}

interface Classification {
  label: string;
  confidence: number;
  unknown: boolean;
  unsure: boolean;
  familiarity: number;
  top: { label: string; confidence: number }[];
  explanation: string;
}

interface DetectedObject {
  label: string;
  confidence: number;
  box: Region;
}

interface Detections {
  objects: DetectedObject[];
  width: number;
  height: number;
}

interface Confusion {
  label: string;
  answer: string;
  imageCount: number;
  imageIds: string[];
}

interface ClassScore {
  label: string;
  imageCount: number;
  rightCount: number;
  groupCount: number;
}

interface Suspect {
  imageId: string;
  label: string;
  answer: string;
  confidence?: number;
  /** The page's own: why `answer` is offered, if not for its looks. */
  reason?: string;
}

interface Estimate {
  imageCount: number;
  accuracy: number;
  balancedAccuracy: number;
  baselineAccuracy: number;
  groupCount: number;
  labelsWithFewGroups: string[];
  confusions: Confusion[];
  suspects: Suspect[];
  classes: ClassScore[];
}

interface Model {
  name: string;
  fingerprint: string;
  imageCount: number;
  classCount: number;
  treeCount: number;
  sizeBytes: string;
  createTimeSeconds: string;
  backbone?: Backbone;
  estimate?: Estimate;
  detector?: {
    backgroundCount: number;
    unseparatedCount: number;
    unseparatedIds: string[];
    sceneCount: number;
    boxCount: number;
    estimate?: { sceneCount: number; map50: number; precision: number; recall: number };
  };
  active: boolean;
  conflicts: { imageIds: string[]; labels: string[] }[];
}

interface TrainingRun {
  name: string;
  state: string;
  options: object;
  imageCount: number;
  completedTrees: number;
  totalTrees: number;
  completedTasks: number;
  leasedTasks: number;
  totalTasks: number;
  workers: { name: string; threads: number; leasedTasks: number; completedTasks: number }[];
  model?: Model;
  error?: { message: string };
}

interface DuplicateGroup {
  members: { image: StoredImage; identicalTo: string; relation: string; changes: string[] }[];
}

interface Dismissal {
  first: { id: string; fileSha256: string };
  second: { id: string; fileSha256: string };
}

/** What a view keeps for one entry of the browser's history. */
interface Place {
  scrollTop?: number;
  grid?: { position: number; cursor: number; length: number };
  /** Try's picture, unless it is a stored one. */
  file?: File;
  region?: Region;
  byModel?: boolean;
}

type Child = Node | string | false | null | undefined;
type Query = Record<string, string | number | boolean | string[] | undefined>;
