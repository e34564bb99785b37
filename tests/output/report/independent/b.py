# %%
ridge_system = (np.array([[15.0, 13.0], [13.0, 22.0]]), np.array([51.0, 62.0]))
# %%
L = np.array([[np.sqrt(15), 0.0], [13 / np.sqrt(15), np.sqrt(161 / 15)]])
# %%
z = np.array([51 / np.sqrt(15), (62 - 13 * 51 / 15) / np.sqrt(161 / 15)])
# %%
w_ridge = np.array([316, 267]) / 161
# %%
w_ols = np.linalg.lstsq(X, y, rcond=None)[0]
# %%
A_my = my.X.T @ my.X + my.lam * np.eye(my.X.shape[1])
my_L = np.linalg.cholesky(A_my)
my_z = np.linalg.solve(my_L, my.X.T @ my.y)
my_w = np.linalg.solve(my_L.T, my_z)
# %%
def cholesky_factor(A):
    n = A.shape[0]
    L = np.zeros_like(A, dtype=float)
    for j in range(n):
        # the diagonal comes first, since the column below divides by it
        L[j, j] = np.sqrt(A[j, j] - np.sum(L[j, :j] ** 2))
        for i in range(j + 1, n):
            L[i, j] = (A[i, j] - np.sum(L[i, :j] * L[j, :j])) / L[j, j]
    return L
# %%
def forward_solve(L, b):
    n = len(b)
    z = np.zeros(n)
    for i in range(n):
        z[i] = (b[i] - L[i, :i] @ z[:i]) / L[i, i]
    return z
# %%
def back_solve(U, z):
    n = len(z)
    w = np.zeros(n)
    for i in reversed(range(n)):
        w[i] = (z[i] - U[i, i + 1:] @ w[i + 1:]) / U[i, i]
    return w
# %%
def ridge_cholesky(X, y, lam):
    d = X.shape[1]
    L = cholesky_factor(X.T @ X + lam * np.eye(d))
    z = forward_solve(L, X.T @ y)
    return back_solve(L.T, z)
# %%
energy = sqnorm(ys - Xs * ws) / (2 * sigma**2) + sqnorm(ws) / (2 * tau**2)
lam_of_prior = sigma**2 / tau**2
# %%
W = np.array([ridge_cholesky(X_sim, y_sim, l) for l in lams])
fig, ax = plt.subplots(figsize=(7, 4))
for k in range(W.shape[1]):
    ax.plot(lams, W[:, k], label=f"w{k + 1}")
ax.set_xscale("log")
ax.set_xlabel("lambda")
ax.set_ylabel("ridge weight")
ax.legend()
# %% [markdown]
# It is w1 and w2. The two columns are nearly collinear, so $X^\top X$ has one eigenvalue near 0.02
# while the others are above 20. $A^{-1}$ divides by the eigenvalue plus $\lambda$, so only that
# direction feels a small penalty. As $\lambda \to \infty$ all five weights go to zero: the prior
# variance $\tau^2$ vanishes and the data no longer count.
