import { createLazyComponent } from "../lazy";

export const LazyModelForm = createLazyComponent(async () => (await import("./model-form")).ModelForm);
