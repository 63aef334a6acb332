import { computed, effect, signal } from "@preact/signals";

/** `active` work is in progress. `deferred` work waits for its element to become visible, or for a timeout. */
type ActivityKind = "active" | "deferred";

const DEFERRAL_TIMEOUT_MS = 500;

const activities = signal<{ kind: ActivityKind }[]>([]);

export const activityStatus = computed((): ActivityKind | "idle" => {
  if (activities.value.length === 0) return "idle";
  return activities.value.some(({ kind }) => kind === "active") ? "active" : "deferred";
});

// Tests and benchmarks wait on this attribute.
effect(() => void (document.body.dataset.activity = activityStatus.value));

/** Returns the function that ends the activity. */
export function beginActivity(kind: ActivityKind = "active"): () => void {
  const activity = { kind };
  activities.value = [...activities.peek(), activity];
  return () => void (activities.value = activities.peek().filter((other) => other !== activity));
}

export async function trackActivity<T>(task: () => Promise<T>): Promise<T> {
  const endActivity = beginActivity();
  try {
    return await task();
  } finally {
    endActivity();
  }
}

/** Calls `callback` now if `element` is in the viewport, else when it enters or after a timeout. Returns a cancel function. */
export function scheduleWhenVisible(element: Element, callback: () => void): () => void {
  const { top, bottom } = element.getBoundingClientRect();
  if (bottom >= 0 && top <= window.innerHeight) {
    callback();
    return () => {};
  }
  const endActivity = beginActivity("deferred");
  const observer = new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && runNow());
  const timer = setTimeout(runNow, DEFERRAL_TIMEOUT_MS);
  function cancel(): void {
    observer.disconnect();
    clearTimeout(timer);
    endActivity();
  }
  function runNow(): void {
    callback();
    cancel();
  }
  observer.observe(element);
  return cancel;
}
