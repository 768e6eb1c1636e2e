/** Downloads a prompt's files as steps. The AI SDK would fetch them in the workflow, and again on every turn. */

import { createDownload, type Experimental_DownloadFunction as Download } from "ai";
import type { Attempt } from "../attempt.js";
import { type Activity, activity } from "../definitions.js";
import { forAttempt } from "./errors.js";
import type { Turns } from "./turns.js";

type Request = { url: URL; isUrlSupportedByModel: boolean };
type File = Awaited<ReturnType<Download>>[number];

export class DownloadStep {
  readonly activity: Activity<Request, File>;

  constructor(
    name: string,
    readonly custom?: Download,
  ) {
    this.activity = activity(name, async (attempt: Attempt, given: Request) => {
      const request = { ...given, abortSignal: attempt.signal };
      try {
        return custom ? ((await custom([request]))[0] ?? null) : await createDownload()(request);
      } catch (error) {
        throw forAttempt(error);
      }
    });
  }

  within(turns: Turns): Download {
    const files = new Map<string, Promise<File>>();
    const download = ({ url, isUrlSupportedByModel }: Request) => {
      if (isUrlSupportedByModel && !this.custom) return null;
      if (!files.has(url.href)) {
        files.set(
          url.href,
          turns.call(this.activity, { url, isUrlSupportedByModel }).catch((it) => turns.fail(it)),
        );
      }
      return files.get(url.href)!;
    };
    return (requests) => Promise.all(requests.map(download));
  }
}
