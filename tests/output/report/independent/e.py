# %%
lam = 1
ridge_system = (X.T @ X + lam * np.eye(2), X.T @ y)
A, b = ridge_system
# %%
L = np.zeros((2, 2))
L[0, 0] = np.sqrt(A[0, 0])
L[1, 0] = A[1, 0] / L[0, 0]
L[1, 1] = np.sqrt(A[1, 1] - L[1, 0] ** 2)
assert np.allclose(L @ L.T, A)
# %%
z = np.zeros(2)
z[0] = b[0] / L[0, 0]
z[1] = (b[1] - L[1, 0] * z[0]) / L[1, 1]
# %%
w_ridge = np.zeros(2)
w_ridge[1] = z[1] / L[1, 1]
w_ridge[0] = (z[0] - L[1, 0] * w_ridge[1]) / L[0, 0]
# %%
w_ols, *_ = np.linalg.lstsq(X, y, rcond=None)
# %%
my_A = my.X.T @ my.X + my.lam * np.eye(2)
my_L = np.linalg.cholesky(my_A)
my_z = np.linalg.solve(my_L, my.X.T @ my.y)
my_w = np.linalg.solve(my_L.T, my_z)
# %%
def cholesky_factor(A):
    A = np.asarray(A, dtype=float)
    d = A.shape[0]
    L = np.zeros_like(A)
    for j in range(d):
        pivot = A[j, j] - np.dot(L[j, :j], L[j, :j])
        if pivot <= 0:
            raise ValueError("not positive definite")
        L[j, j] = np.sqrt(pivot)
        for i in range(j + 1, d):
            L[i, j] = (A[i, j] - np.dot(L[i, :j], L[j, :j])) / L[j, j]
    return L
# %%
def forward_solve(L, b):
    z = np.array(b, dtype=float)
    for j in range(z.size):
        z[j] /= L[j, j]
        z[j + 1:] -= z[j] * L[j + 1:, j]
    return z
# %%
def back_solve(U, z):
    w = np.array(z, dtype=float)
    for j in range(w.size)[::-1]:
        w[j] /= U[j, j]
        w[:j] -= w[j] * U[:j, j]
    return w
# %%
def ridge_cholesky(X, y, lam):
    n, d = X.shape
    L = cholesky_factor(X.T @ X + lam * np.eye(d))
    return back_solve(L.T, forward_solve(L, X.T @ y))
# %%
resid = ys - Xs * ws
energy = sp.Rational(1, 2) * (sqnorm(resid) / sigma**2 + sqnorm(ws) / tau**2)
lam_of_prior = sigma**2 / tau**2
# %%
coefs = np.vstack([ridge_cholesky(X_sim, y_sim, lam) for lam in lams])
fig, ax = plt.subplots()
for j, column in enumerate(coefs.T, start=1):
    ax.semilogx(lams, column, label=f"$w_{j}$")
ax.axhline(0, color="grey", lw=0.5)
ax.set(xlabel=r"$\lambda$", ylabel="coefficient", title="Ridge path")
ax.legend()
plt.show()
# %% [markdown]
# The first two weights move a long way, because the first two predictors are almost identical.
# That makes one eigenvalue of $X^\top X$ very small, and $A^{-1}$ scales each eigenvector by
# $1/(s+\lambda)$. The other eigenvalues are far larger, so those directions wait until the penalty is
# about 10. As $\lambda \to \infty$ every weight shrinks to zero, as if the prior were a point mass.
