// Goes into the course that the explorer serves, and gives each block a link that opens it there.

/** @param {() => string} command Read at each use, since a block's sliders change it. */
function linkTo(command) {
    const link = document.createElement("a");
    const point = () => (link.href = `./#command=${encodeURIComponent(command())}`);
    link.className = "explore";
    link.textContent = "Open in the explorer";
    point();
    return { link, point };
}

for (const figure of document.querySelectorAll(".experiment")) {
    const shown = figure.querySelector(".command");
    const { link, point } = linkTo(() => (shown?.textContent ?? "").replace(/ --plot \S+$/, ""));
    figure.addEventListener("input", point);
    figure.querySelector(".line")?.after(link);
}
document.querySelector(".claims")?.prepend(linkTo(() => "verify").link);
