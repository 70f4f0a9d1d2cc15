// A question that another page leaves for a new chat to ask. It does not travel in the address,
// as any site could then link to one that spends the user's budget.

const KEY = "handed-over";

export function handOver(question, button) {
  sessionStorage.setItem(KEY, JSON.stringify({ question, button }));
  location.assign("/");
}

export function takeHandedOver() {
  const left = JSON.parse(sessionStorage.getItem(KEY));
  sessionStorage.removeItem(KEY);
  return left;
}
