export default {
  extends: "stylelint-config-recommended",
  // Rules are grouped by the part of the page, not by how specific they are.
  rules: { "no-descending-specificity": null },
};
