// CodeMirror puts its styles in a `<style>` element, which the content security policy forbids. In a root that has no
// `head` it adopts a style sheet instead, so it is given such a root, which stands for the document.

import { StyleModule } from "style-mod";

const root = {
  ownerDocument: document,
  get adoptedStyleSheets() {
    return document.adoptedStyleSheets;
  },
  set adoptedStyleSheets(sheets) {
    document.adoptedStyleSheets = sheets;
  },
} as ShadowRoot;

const { mount } = StyleModule;
StyleModule.mount = (_, modules) => mount(root, modules);
