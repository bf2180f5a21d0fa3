const axis = {
  gridcolor: "#eef0f2", linecolor: "#9aa5b1", tickcolor: "#9aa5b1", ticks: "outside", ticklen: 3,
  zeroline: false, exponentformat: "none", separatethousands: true, title: { font: { size: 12 }, standoff: 8 },
};
const template = {
  layout: {
    font: { family: getComputedStyle(document.body).fontFamily, size: 11, color: "#52606d" },
    margin: { l: 70, r: 56, t: 28, b: 44, autoexpand: false },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemsizing: "trace" },
    modebar: { orientation: "v" },
    hoverlabel: { namelength: -1 },
    xaxis: axis,
    yaxis: axis,
  },
};
const config = {
  displaylogo: false,
  modeBarButtons: [["toImage", "zoom2d", "pan2d", "resetScale2d"]],
};

// Zooming one chart over time zooms the channel's others; `following` stops the echo.
let following = false;
async function zoomTogether(chart) {
  if (following) return;
  following = true;
  for (const other of chart.closest("section").querySelectorAll(".over-time.js-plotly-plot")) {
    if (other !== chart) await Plotly.relayout(other, { "xaxis.range": [...chart.layout.xaxis.range] });
  }
  following = false;
}

(async () => {
  for (const chart of document.querySelectorAll(".chart")) {
    const { data, layout } = JSON.parse(chart.nextElementSibling.textContent);
    await Plotly.newPlot(chart, data, { ...layout, template }, config);
    if (chart.classList.contains("over-time")) chart.on("plotly_relayout", () => zoomTogether(chart));
    // Let the browser show what is drawn so far.
    await new Promise((resolve) => {
      const channel = new MessageChannel();
      channel.port1.onmessage = resolve;
      channel.port2.postMessage(null);
    });
  }
  document.body.dataset.drawn = "all";
})();
