// Django labels the search box with only a picture.
document.getElementById("searchbar")?.setAttribute("aria-label", "Search");
